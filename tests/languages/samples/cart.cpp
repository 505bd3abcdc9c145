namespace shop {

constexpr int LIMIT = 10;

struct Priced {
    int fee() const { return 3; }
};

class SHOP_API Cart : public Priced {
public:
    int total() const;
    int subtotal() const { return 41; }
    bool operator==(const Cart &other) const;
};

[[nodiscard]] int Cart::total() const {
    log("a b");
    return subtotal() + this->fee() + 7;
}

template <class T> int sibling(T) { return 55; }

}

TEST(CartTest, Adds) { check(); }
