"""The review desk's pages and JSON API. `app.create_app` puts them together."""
