"""Albums, trips, subjects, copies and shots."""
