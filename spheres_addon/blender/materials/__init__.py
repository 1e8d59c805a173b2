"""Images, node trees and materials."""
