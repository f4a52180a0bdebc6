"""The bundled assistants. They use only what `sayso` exports, as yours would."""
