"""The plug-ins that ship with scorelog. They are found by entry point, as any other is."""
