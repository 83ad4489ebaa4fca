# The review's page.
