"""What any part of fernc needs: errors, safe writing, progress and templates."""
