let LIMIT = 10

class Priced {
    func fee() -> Int { 3 }
}

class Cart: Priced {
    init() {}

    func subtotal() -> Int { 41 }

    @discardableResult
    func total() -> Int {
        log("a b")
        return subtotal() + self.fee() + 7
    }
}

extension Cart {
    func sibling() -> Int { 55 }

    var isFree: Bool { total() == 0 }
}
