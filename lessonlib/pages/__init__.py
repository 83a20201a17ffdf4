"""The MkDocs hook that runs pages. It knows nothing of any one lesson."""
