"""`hbparse serve`: UDPipe's protocol, a JSON route and a page. docs/server.md describes them."""
