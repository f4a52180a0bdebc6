"""How people reach the runtime. A channel parses, calls down, and renders; it holds no rules."""
