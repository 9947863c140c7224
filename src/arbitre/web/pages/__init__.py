"""The review page. Its routes are private: they change with the templates and scripts that call them."""
