"""Advice as one self-contained HTML page. The charts are inline SVG that charts.css styles wherever they are shown."""
