"""Results rendered as text, JSON, workbooks, documents and figures. No module knows a feature."""
