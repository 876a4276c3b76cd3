"""One module or package per tab. Each has `open_tab(workspace)`, and a twin in the page's `tabs` folder."""
