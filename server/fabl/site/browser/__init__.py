"""What the lab needs to run in Pyodide, in a Web Worker. The other side is static/js/engine/worker.js."""
