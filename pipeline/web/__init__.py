"""The pages behind `play` and `serve`: one FastAPI application, with one router to a file."""

USUAL_PORT = 8421
HINT_SECONDS = 10.0
SEARCHES_AT_ONCE = 2
