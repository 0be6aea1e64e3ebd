"""A version's report: its verdict, and `page.render_report`, which makes one HTML file of it."""
