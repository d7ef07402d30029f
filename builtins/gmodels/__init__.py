"""Cross tables in the styles of SAS and SPSS."""
