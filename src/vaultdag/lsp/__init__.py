"""The language server. It translates between the protocol and `workspace.editor`."""
