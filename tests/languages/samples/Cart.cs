namespace Shop;

class Priced
{
    protected int fee() => 3;
}

public partial class Cart : Priced
{
    const int LIMIT = 10;

    int subtotal() => 41;

    [Obsolete]
    public int total()
    {
        Log("a b");
        return subtotal() + this.fee() + 7;
    }
}

public partial class Cart
{
    int sibling() => 55;

    public int Count { get; set; }
}
