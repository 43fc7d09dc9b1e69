"""Building, simulating, synthesising and measuring the SPRING cores."""
