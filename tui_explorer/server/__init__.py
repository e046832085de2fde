"""The SSH server: accounts, logins, and one process for each student."""
