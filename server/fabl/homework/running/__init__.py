"""What runs beside a student's code: in a process that can be ended, a browser's engine, or a notebook."""
