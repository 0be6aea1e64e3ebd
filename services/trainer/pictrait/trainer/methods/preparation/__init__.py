"""What both methods start from and deliver: settings, concepts, preferences, unused pictures and forms."""
