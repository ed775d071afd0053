"""Results on disk: folders, reports and workbooks."""
