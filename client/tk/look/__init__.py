"""These modules hold the colours and fonts, and draw every picture, so all are crisp at any size."""
