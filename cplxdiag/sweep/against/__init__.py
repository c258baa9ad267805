"""One row judged against another, on the same samples."""
