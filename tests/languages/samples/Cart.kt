package com.shop

const val LIMIT = 10

open class Priced {
    fun fee(): Int = 3
}

class Cart(val owner: String) : Priced() {
    fun subtotal(): Int = 41

    @Synchronized
    fun total(): Int {
        log("a b")
        return subtotal() + this.fee() + 7
    }

    fun sibling(): Int = 55

    companion object {
        fun empty() = Cart("")
    }
}

fun Cart.isFree() = total() == 0
