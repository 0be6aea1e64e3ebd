"""What the manual needs beyond its pages: the generated reference, and the hooks that make it a site."""
