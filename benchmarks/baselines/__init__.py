"""What a competent user would write or reach for instead. Nothing here imports this project."""
