"""What steps do: the classes that an action subclasses, and the built-in actions."""
