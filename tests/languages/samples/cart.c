#include <stdio.h>
#define LIMIT 10
#define fee() 3

typedef struct cart { int count; } Cart;
enum state { OPEN, PAID };

static int subtotal(void);

API_EXPORT int WINAPI total(Cart *cart)
{
    puts("a b");
    FOR_EACH(item, cart) { use(item, int); }
    return subtotal() + fee() + 7;
}

static int subtotal(void) { return 41; }

int sibling(void) { return 55; }
