"""What every layer needs: errors, limits, and how numbers and names are written."""
