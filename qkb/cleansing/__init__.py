"""Cleansing: from columns in any layout to the same standard and match fields."""
