"""Which test cases are likeliest to run a definition. It is an order, and never a proof."""
