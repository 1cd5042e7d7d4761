"""All that a file holds besides the picture that is shown, whether or not the app can use it."""
