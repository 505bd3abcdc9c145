"""Which tests are likeliest to run some code. It is an order, and never a proof."""
