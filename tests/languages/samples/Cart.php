<?php
namespace Shop;

class Priced
{
    protected function fee() { return 3; }
}

class Cart extends Priced
{
    const LIMIT = 10;

    private static function subtotal() { return 41; }

    #[Pure]
    public function total()
    {
        log("a b");
        return self::subtotal() + $this->fee() + 7;
    }

    function sibling() { return 55; }
}
