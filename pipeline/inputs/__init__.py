"""What a user gives a command: instance files, plugins and the values of options."""
