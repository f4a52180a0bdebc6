"""What authors write against. Nothing here touches storage or the network."""
