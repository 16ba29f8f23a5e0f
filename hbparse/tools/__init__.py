"""What is built on the parser: searching, drawing, editing and serving trees."""
