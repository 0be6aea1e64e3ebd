"""Quizzes that a researcher writes as a table of pictures, and that can be published before anyone is measured."""
