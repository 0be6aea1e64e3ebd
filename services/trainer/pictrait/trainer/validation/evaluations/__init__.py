"""Testing a version on live respondents."""
