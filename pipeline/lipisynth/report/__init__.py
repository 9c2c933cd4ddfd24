"""Things to look at: contact sheets and the HTML report."""
