"""Files for a class: the starts that go out, and the work that comes back."""
