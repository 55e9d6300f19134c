"""Making the engine stronger: data generation, the network trainer and parameter tuning."""
