"""The name under which notebooks import vGBDT. Its code is in `methods/vgbdt/`."""
