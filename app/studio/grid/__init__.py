"""The data grid."""
