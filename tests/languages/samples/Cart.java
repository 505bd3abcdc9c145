package com.shop;

class Priced {
    int fee() { return 3; }
}

public class Cart extends Priced {
    static final int LIMIT = 10;

    int subtotal() { return 41; }

    @Deprecated
    public int total() {
        log("a b");
        return subtotal() + this.fee() + 7;
    }

    int total(int extra) { return extra; }

    int sibling() { return 55; }

    enum State { OPEN, PAID }
}
