"""One reader per article format. `biodraft.documents.reading` chooses among them."""
