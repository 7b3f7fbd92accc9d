"""Tables. Each is split by `splitting`, and finds its header and columns by `layout`."""
