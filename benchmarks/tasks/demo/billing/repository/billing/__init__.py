"""Monthly invoices for a hosted service."""
